// Light or dark: as the system says, until the button is pressed.
import { computed, effect, signal } from "./vendor/preact.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
const chosen = signal(localStorage.getItem("theme"));

export const dark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

system.addEventListener("change", () => (systemIsDark.value = system.matches));
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

export function switchTheme() {
  chosen.value = dark.value ? "light" : "dark";
  localStorage.setItem("theme", chosen.value);
}
