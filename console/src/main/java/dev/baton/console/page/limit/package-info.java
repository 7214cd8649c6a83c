/** The pages of limiters and their subjects. */
@NullMarked
package dev.baton.console.page.limit;

import org.jspecify.annotations.NullMarked;
