/** A plugin's name without its `@marketplace`. */
export const bareName = (plugin: string) => plugin.split('@')[0] ?? plugin;

/** How rows and the ledger name a plugin. */
export const pluginSource = (plugin: string) => `plugin:${bareName(plugin)}`;
