/** The parts that pages are made of. All text goes through j2html, which escapes it. Not API. */
@NullMarked
package dev.baton.console.html;

import org.jspecify.annotations.NullMarked;
