/** The rules for separate processes, which contend, die and freeze. */
@NullMarked
package dev.baton.tck.process;

import org.jspecify.annotations.NullMarked;
