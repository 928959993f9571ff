import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Values } from '../../lib/request.ts';

export interface FieldSpec {
  name: string;
  label: string;
  type?: 'number' | 'lines';
  /** Values and their labels. The empty value leaves the option to the server. */
  choices?: Record<string, string>;
  placeholder?: string;
  hint?: string;
  isRequired?: boolean;
}

interface Props {
  spec: FieldSpec;
  values: Values;
  onChange(name: string, value: string): void;
}

export function Field({ spec, values, onChange }: Props): VNode {
  const { name, label, type, choices, placeholder, hint, isRequired } = spec;
  const id = useId();
  const common = {
    id,
    value: values[name] ?? '',
    required: isRequired,
    'aria-describedby': hint && `${id}-hint`,
    onInput: (event: Event) => onChange(name, (event.currentTarget as HTMLInputElement).value),
  };
  const typed = { ...common, placeholder, spellcheck: false, autocapitalize: 'off' } as const;
  const control = (): VNode => {
    if (type === 'lines') return <textarea {...typed} rows={3} />;
    if (type === 'number') return <input {...typed} type="number" min={0} />;
    if (!choices) return <input {...typed} type="text" />;
    return (
      <select {...common}>
        {Object.entries(choices).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    );
  };
  return (
    <div class={type === 'lines' ? 'field whole' : 'field'}>
      <label for={id}>{label}</label>
      {control()}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
