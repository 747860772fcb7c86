/** Short messages over the page. */

import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isError: boolean;
  undo?: (() => void) | undefined;
}

/** How long one stays, unless it is an error or offers to undo something. */
const STAY_MS = 6000;
const MOST = 3;

export const notices = signal<readonly Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

export function withdraw(text: string): void {
  notices.value = notices.peek().filter((notice) => notice.text !== text);
}

function add(notice: Notice): void {
  withdraw(notice.text);
  notices.value = [...notices.peek(), notice].slice(-MOST);
}

export function tell(text: string, undo?: () => void): void {
  const notice = { text, isError: false, undo };
  add(notice);
  if (!undo) setTimeout(dismiss, STAY_MS, notice);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function complain(error: unknown): void {
  add({ text: messageOf(error), isError: true });
}
