export { leaveToFallbacks } from './guest.js';
