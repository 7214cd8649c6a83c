/** The list of the console's sections. Each has a package below this one. Not API. */
@NullMarked
package dev.baton.console.page;

import org.jspecify.annotations.NullMarked;
