/** The version in package.json. A constant works in both builds and in any bundle, and a test keeps the two equal. */
export const VERSION = '0.1.0';
