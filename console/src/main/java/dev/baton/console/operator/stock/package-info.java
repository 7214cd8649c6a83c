/** An operator's questions and actions about inventories and ledgers, and their journals. */
@NullMarked
package dev.baton.console.operator.stock;

import org.jspecify.annotations.NullMarked;
