import type { Machine } from './machine.js';
import { library } from './system.js';
import { type Callable, type Named, object, type Value } from './values.js';

/** An `argparse.ArgumentParser` of switches, and of options and operands that take one text each. */
export function argumentParser(machine: Machine): Value {
  const declared: { names: string[]; settings: Named }[] = [];
  const parse: Callable = ([given]) => {
    const words = machine.items(given ?? machine.process.args).map((each) => machine.string(each));
    const result = object('instance');
    const isOperand = ({ names }: { names: string[] }) => !names[0]?.startsWith('-');
    for (const each of declared.toSorted((a, b) => Number(isOperand(a)) - Number(isOperand(b)))) {
      const { names, settings } = each;
      const isSwitch = settings.get('action') === 'store_true';
      const at = words.findIndex((word) => (isOperand(each) ? !word.startsWith('-') : names.includes(word)));
      const isRequired = isOperand(each) ? !settings.has('nargs') : settings.get('required');
      const isPlain = (isSwitch || !settings.has('action')) && (settings.get('nargs') ?? '?') === '?';
      if (at < 0 ? isRequired : !isPlain || settings.has('type')) machine.unsupported('these arguments');
      const value = at < 0 ? settings.get('default') : words.splice(at, isSwitch || isOperand(each) ? 1 : 2).at(-1);
      const name = (names.find((one) => one.startsWith('--')) ?? names[0] ?? '').replace(/^-+/, '');
      result.entries.set(
        settings.get('dest') ?? name.replaceAll('-', '_'),
        isSwitch ? Boolean(value) : (value ?? null),
      );
    }
    return words.length > 0 ? machine.unsupported('these arguments') : result;
  };
  const declare: Callable = (names, settings) => declared.push({ names: names.map(String), settings });
  return library('ArgumentParser', { add_argument: declare, parse_args: parse }, machine);
}
