import type { VNode } from 'preact';
import { DialogButton } from './dialog-button.tsx';

interface Props {
  verb: string;
  noun: string;
  consequence: string;
  onConfirm(): void;
}

/** For what cannot be undone. */
export function ConfirmButton({ verb, noun, consequence, onConfirm }: Props): VNode {
  return (
    <DialogButton label={verb} title={`${verb} this ${noun}?`}>
      {(close) => (
        <>
          <p class="muted">{consequence}</p>
          <div class="row end">
            <button type="button" onClick={close}>
              Keep it
            </button>
            <button
              type="button"
              class="danger"
              onClick={() => {
                close();
                onConfirm();
              }}
            >
              {verb} {noun}
            </button>
          </div>
        </>
      )}
    </DialogButton>
  );
}
