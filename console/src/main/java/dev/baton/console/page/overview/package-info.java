/** The first page, and the search by name. Not API. */
@NullMarked
package dev.baton.console.page.overview;

import org.jspecify.annotations.NullMarked;
