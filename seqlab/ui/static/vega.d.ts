// The module that seqlab/frontend/vega.py builds.

export function embed(
  container: HTMLElement,
  spec: object,
  options: object,
): Promise<{ view: VegaView }>;
export const sharedSpec: LayeredSpec;
export const palettes: { light: object; dark: object };
