/** A request to the console and its response, in a form that any web server can give and take. */
@NullMarked
package dev.baton.console.http;

import org.jspecify.annotations.NullMarked;
