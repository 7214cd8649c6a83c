/** The pages of inventories and ledgers. */
@NullMarked
package dev.baton.console.page.stock;

import org.jspecify.annotations.NullMarked;
