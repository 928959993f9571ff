import type { VNode } from 'preact';

interface Props<Choice> {
  choices: readonly Choice[];
  value: Choice;
  onChange: NoInfer<(choice: Choice) => void>;
}

export function Switch<Choice extends string>({ choices, value, onChange }: Props<Choice>): VNode {
  return (
    <span class="switch">
      {choices.map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {choice}
        </button>
      ))}
    </span>
  );
}
