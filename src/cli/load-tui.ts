// BundleLoader supplies this, because code from V8's cache cannot use `import()`.
declare const importBundle: (name: string) => Promise<unknown>;

/** Ink can only be loaded as an ES module, so the terminal UI is a bundle of its own. */
export const loadTui = () => importBundle('./tui.js') as Promise<typeof import('../tui/index.js')>;
