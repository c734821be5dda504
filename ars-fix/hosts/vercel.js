// Written by `ars fix`, which keeps it up to date unless you edit it. @SEAL@
// Answers a request for Markdown with the page's twin, and adds the headers that agents read.

import { next, rewrite } from "@vercel/functions";

const MARKDOWN = "text/markdown; charset=utf-8";
@SHARED@

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
export default async function middleware(request) {
  const { pathname } = new URL(request.url);
  if (!`${pathname}/`.startsWith(BASE)) return next();
  if (pathname === `${BASE}.well-known/api-catalog`) {
    return next({ headers: { "content-type": "application/linkset+json" } });
  }
  const headers = { vary: "Accept", link: "@LINKS@" };
  for (const twin of twinsFor(request)) {
    if (isTwin(await fetch(twin, { method: "HEAD", redirect: "manual" }))) {
      return rewrite(twin, { headers: { ...headers, "content-type": MARKDOWN } });
    }
  }
  return next({ headers });
}

// Assets and twins are served without it.
export const config = {
  matcher: "/((?!.*\\.(?:md|txt|css|js|json|xml|map|png|jpg|gif|svg|webp|ico|woff2)$).*)",
};
