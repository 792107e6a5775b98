import { useState } from "react";
import { Group, type GroupProps } from "react-resizable-panels";
import { useLayout } from "./layout.ts";

/** A row of panels that keeps the sizes that the user gives them. Each panel needs an ID. */
export function RememberedGroup({ name, ...props }: GroupProps & { name: string }) {
  const [initial] = useState(useLayout.getState().sizes[name]);
  return (
    <Group
      defaultLayout={initial}
      onLayoutChanged={(shares, { isUserInteraction }) => {
        if (isUserInteraction) useLayout.setState(({ sizes }) => ({ sizes: { ...sizes, [name]: shares } }));
      }}
      {...props}
    />
  );
}
