/** An operator's questions and actions, which both the console and the command line call. Not API. */
@NullMarked
package dev.baton.console.operator;

import org.jspecify.annotations.NullMarked;
