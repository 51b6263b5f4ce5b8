import { readFileSync } from 'node:fs';
import { dirname, join, ownForm } from './path.js';

// The build defines all three. Every bundle sits directly in dist/.
declare const BUNDLE_FOLDER: string;
declare const PACKAGE_VERSION: string;
declare const BUILD_ID: string;

export const bundleFolder = ownForm(BUNDLE_FOLDER);
export const packageRoot = dirname(BUNDLE_FOLDER);
export const version = PACKAGE_VERSION;
/** Differs between any two builds of different source, even under one version number. */
export const buildId = BUILD_ID;

export const template = (name: string) => readFileSync(join(packageRoot, 'templates', name), 'utf8');
