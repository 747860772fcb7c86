/** Light or dark: as the system has it, until the user chooses. */

import { effect, signal } from "@preact/signals";

import { recall, remember } from "../work/storage";

const system = matchMedia("(prefers-color-scheme: dark)");

function wanted(): boolean {
  const chosen = recall("dark");
  return typeof chosen === "boolean" ? chosen : system.matches;
}

export const isDark = signal(wanted());

export function toggleTheme(): void {
  isDark.value = !isDark.value;
  remember("dark", isDark.value === system.matches ? null : isDark.value);
}

system.addEventListener("change", () => (isDark.value = wanted()));

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});
