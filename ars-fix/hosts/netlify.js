// Written by `ars fix`, which keeps it up to date unless you edit it. @SEAL@
// Answers a request for Markdown with the page's twin. Other requests never reach it.

@SHARED@

/**
 * @param {Request} request
 * @returns {Promise<URL | undefined>} The twin to rewrite to, if there is one.
 */
export default async function markdown(request) {
  for (const twin of twinsFor(request)) {
    if (isTwin(await fetch(twin, { method: "HEAD", redirect: "manual" }))) return twin;
  }
}

export const config = { path: "/*", header: { accept: "text/markdown" }, onError: "bypass" };
