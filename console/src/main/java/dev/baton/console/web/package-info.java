/** From a request to a page or a change: routing, the shared reads, and the frame around each page. Not API. */
@NullMarked
package dev.baton.console.web;

import org.jspecify.annotations.NullMarked;
