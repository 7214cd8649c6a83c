/** The rules for applications' scripts, and for managing scripts. */
@NullMarked
package dev.baton.tck.script;

import org.jspecify.annotations.NullMarked;
