import { count } from './text.js';

/** The usual rule of thumb. Each model has a tokenizer of its own. */
const BYTES_PER_TOKEN = 4;

export const estimateTokens = (bytes: number) => Math.ceil(bytes / BYTES_PER_TOKEN);

/** `~120 tokens` */
export const formatTokens = (bytes: number) => `~${count(estimateTokens(bytes), 'token')}`;
