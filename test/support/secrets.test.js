import { expect, test } from 'vitest';
import { maskText } from '../../src/support/secrets.ts';

// «» stands round each made-up secret.
test.each([
  'deploy --password "«correct horse staple»" --force',
  "deploy --db-pass='«a b»' && ls",
  'deploy --token «hunter» now',
  'SMTP_PASS="«my long phrase»"\nPORT=3000',
  "SECRET_KEY='«django-a#b$c(d)e&f»'",
  'DB_PWD=«Tr0ub4dor&3»\nDB_PASS=«abc»',
  'TOKEN=«abc»&&make',
  'Bash(TOKEN=«a),b»), ls',
  'db:\n  password: «Summer2024!»\n  api_key: «9f8e7d6c»\n  passphrase: «two words» # old\n  port: 5432',
  '- name: DB_PASSWORD\n  value: «sesame»',
  '{"password":"«abc»","user":"me", "apiKey": "«a \\" b»"}',
  'curl -d "{\\"password\\": \\"«a b»\\"}" localhost',
  'const password = "«S3cr3t»"; const apiKey: string = \'«abc»\';',
  "env['API_TOKEN'] = '«abc»'; $db = ['password' => '«abc»']; auth = { pass: '«hunter2»' }",
  '[default]\naws_secret_access_key = «q7Zr/2Lk+9»',
  'aws configure set aws_secret_access_key «/7Zr2Lk9XbT4mV+» --profile a',
  'gh secret set DEPLOY --body «sesame»; gh secret set API_KEY -b "«a b»"',
  'npm config set //registry.example.com/:_authToken «sesame»',
  "ALTER USER a WITH PASSWORD '«a b»'; CREATE USER b IDENTIFIED BY '«c»'",
  'kubectl create secret generic a --from-literal=password=«sesame»',
  'mysql -u root -p"«a b»" shop; sshpass -p \'«a b»\' ssh box',
  'Found a secret: password="«sesame»"',
  'It was cut short at --password "«correct hor»',
])('masks %j', (text) => {
  const masked = text.replace(/«.*?»/g, '<secret>');
  expect([maskText(text.replace(/[«»]/g, '')), maskText(masked)]).toEqual([masked, masked]);
});

test.each([
  'grep "password=" app.log && echo "found"',
  "grep -E 'api_key=[A-Z]+|token=.*' app.log",
  'TOKEN=$(cat token) PASSWORD="$password" SSH_KEY=~/.ssh/id make',
  'SECRET_SCAN_LEVEL=paranoid ./scan.sh --sort-key name -o PasswordAuthentication=no',
  'docker login --password-stdin registry; gh auth login --with-token < file',
  'Bash(gh secret set:*), Bash(gh auth token:*), Bash(export API_KEY=*)',
  'token = os.environ["TOKEN"]; const secret = await load(); password: "${{ secrets.DB }}"',
  'Blocked a secret: remove it, or set GITHUB_TOKEN before you push.',
  "Unexpected token '}' in src/token.ts:12:3. Use --token to log in.",
])('leaves %j', (text) => {
  expect(maskText(text)).toBe(text);
});
