// Written by `ars fix`, which keeps it up to date unless you edit it. @SEAL@
// Answers a request for Markdown with the page's twin, and adds the headers that agents read.

const MARKDOWN = "text/markdown; charset=utf-8";
@SHARED@

/**
 * @param {{request: Request, env: {ASSETS: {fetch: typeof fetch}}, next: () => Promise<Response>}} context
 * @returns {Promise<Response>}
 */
export async function onRequest({ request, env, next }) {
  for (const twin of twinsFor(request)) {
    const response = await env.ASSETS.fetch(new Request(twin, { method: request.method }));
    if (isTwin(response)) return described(response, MARKDOWN);
  }
  const response = await next();
  const { pathname } = new URL(request.url);
  if (response.status !== 200 || !`${pathname}/`.startsWith(BASE)) return response;
  if (pathname.endsWith(".md") && isTwin(response)) return described(response, MARKDOWN);
  if (pathname === `${BASE}.well-known/api-catalog`) return described(response, "application/linkset+json");
  const type = response.headers.get("content-type");
  return type?.includes("html") ? described(response, type) : response;
}

/**
 * @param {Response} response
 * @param {string} type
 * @returns {Response}
 */
function described(response, type) {
  const copy = new Response(response.body, response);
  copy.headers.set("content-type", type);
  copy.headers.append("vary", "Accept");
  copy.headers.append("link", "@LINKS@");
  return copy;
}
