/** Rate limits for HTTP requests. */
@NullMarked
package dev.baton.servlet;

import org.jspecify.annotations.NullMarked;
