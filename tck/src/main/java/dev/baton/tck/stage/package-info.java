/** What a rule is, and what it runs on. */
@NullMarked
package dev.baton.tck.stage;

import org.jspecify.annotations.NullMarked;
