import type { JsonObject } from '../support/json.js';
import type { ClientId } from './clients.js';

export interface ExpectSpec {
  file?: string;
  contains?: string;
  output?: true | string;
  sqlite?: string;
  table?: string;
  column?: string;
  within?: number;
  on?: string;
}

/** A hook as a baseline writes it. baseline/schema.ts validates and describes each key. */
export interface HookSpec {
  on?: string | string[];
  match?: string;
  run?: string | string[];
  use?: string;
  with?: JsonObject;
  before?: string | string[];
  after?: string | string[];
  cleanup?: boolean;
  parallel?: boolean;
  timeout?: number | string;
  onFailure?: 'warn' | 'block' | 'native';
  expect?: ExpectSpec | ExpectSpec[];
  record?: boolean;
  clients?: ClientId | ClientId[];
  profiles?: string | string[];
  enabled?: boolean;
  required?: boolean;
  dialect?: ClientId;
  statusMessage?: string;
  standalone?: boolean | JsonObject;
}
