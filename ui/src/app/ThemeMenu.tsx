import { Contrast, type LucideIcon, Moon, Sun } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../components/Button";
import { useCommands } from "../components/commands";
import { Menu, MenuChoices } from "../components/Menu";
import { type Theme, useWorkspace } from "./workspace";

export function ThemeMenu(): ReactElement {
  const theme = useWorkspace((workspace) => workspace.theme);
  useCommands(
    THEMES.map(({ value, label, icon }) => ({
      section: "Application",
      title: `${label} theme`,
      icon,
      disabled: value === theme,
      run: () => useWorkspace.setState({ theme: value }),
    })),
  );
  return (
    <Menu align="end" trigger={<IconButton icon={ICONS[theme]} label="Theme" />}>
      <MenuChoices<Theme>
        label="Theme"
        value={theme}
        choices={THEMES}
        onChange={(chosen) => useWorkspace.setState({ theme: chosen })}
      />
    </Menu>
  );
}

const ICONS = { system: Contrast, light: Sun, dark: Moon };

const THEMES: Array<{ value: Theme; label: string; icon: LucideIcon }> = [
  { value: "system", label: "System", icon: ICONS.system },
  { value: "light", label: "Light", icon: ICONS.light },
  { value: "dark", label: "Dark", icon: ICONS.dark },
];
