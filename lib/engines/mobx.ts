// MobX keeps each field of an observable object in a record of its own, behind a getter. This shows it under its name.
import { isObject } from '../base/check.js';
import { ownValue } from '../capture/classify/class-info.js';
import type { Field } from '../capture/hidden/scope.js';
import { Alias } from '../capture/hidden/variable.js';

const aliases = new WeakMap<object, Alias>();

export function observableFieldsOf(object: object): Field[] {
  const key = Object.getOwnPropertySymbols(object).find(({ description }) => description === 'mobx administration');
  const admin = key && ownValue(object, key);
  const records = isObject(admin) && ownValue(admin, 'values_');
  if (!(records instanceof Map)) return [];
  const fields: Field[] = [];
  for (const [name, record] of records as Map<unknown, object>) {
    if (typeof name !== 'string' || 'derivation' in record) continue;
    if (!aliases.has(record))
      aliases.set(record, new Alias(record, 'value_', (value) => Reflect.set(object, name, value)));
    fields.push([name, aliases.get(record)]);
  }
  return fields;
}
