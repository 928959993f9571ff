import type { ComponentChildren, VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';

interface Props {
  label: string;
  title: string;
  children(close: () => void): ComponentChildren;
}

export function DialogButton({ label, title, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <h2 id={id}>{title}</h2>
        {children(() => dialog.current?.close())}
      </dialog>
    </>
  );
}
