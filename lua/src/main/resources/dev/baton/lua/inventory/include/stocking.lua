-- Changes to one item that no order makes. Each function returns the outcome and, where they apply, how much is
-- available and by how much the call has changed that, both in decimal.
-- @include include/values
-- @include counter/include/pending_hash
-- @include inventory/include/orders
-- @include inventory/include/outcomes
-- @include inventory/include/quantity
-- @include inventory/include/records
-- @include inventory/include/stock

-- Sets how much of an item is available, unless its three quantities would add up to more than a long.
local function set_available(inventory, action, id, item, available)
  local units = hash_row(inventory.stock.items, item)
  local before, reserved, sold = units[AVAILABLE_UNITS] or 0, units[RESERVED_UNITS] or 0, units[SOLD_UNITS] or 0
  if overflows(sum_of(available, sum_of(reserved, sold))) then
    return OVERFLOW
  end
  units[AVAILABLE_UNITS], units[RESERVED_UNITS], units[SOLD_UNITS] = available, reserved, sold
  units.is_retired = action == 'retire'
  if inventory.journal then
    inventory.add_journal_entry(inventory.journal, action, id, '', {item})
  end
  return APPLIED, format_quantity(available), format_quantity(difference_of(available, before))
end

local function add_stock(inventory, item, quantity, only_if_new)
  local available = hash_row(inventory.stock.items, item)[AVAILABLE_UNITS]
  if available and only_if_new then
    return DUPLICATE
  elseif available and inventory.more_are_overdue then
    return ASK_AGAIN
  end
  return set_available(inventory, 'restock', '', item, sum_of(available or 0, parse_quantity(quantity)))
end

-- For 'adjust', `number` is added to what is available. For 'count', it is what is available and reserved together.
-- `key` remembers the correction, as "available change action number item".
local function correct_stock(inventory, action, key, id, item, number)
  local request, earlier = action .. ' ' .. number .. ' ' .. item, get_record(inventory.records, key)
  if earlier then
    local available, change, earlier_request = string.match(earlier, '^(%d+) (%-?%d+) (.*)$')
    if earlier_request ~= request then
      return CONFLICT
    end
    return DUPLICATE, available, change
  end
  local units = hash_row(inventory.stock.items, item)
  if not is_on_sale(units) then
    return UNKNOWN_ITEM
  elseif inventory.more_are_overdue then
    return ASK_AGAIN
  end
  local wanted = action == 'adjust' and sum_of(units[AVAILABLE_UNITS], parse_quantity(number))
    or difference_of(parse_quantity(number), units[RESERVED_UNITS])
  if is_below(wanted, 0) then
    return TOO_FEW, format_quantity(units[AVAILABLE_UNITS])
  end
  local outcome, available, change = set_available(inventory, action, id, item, wanted)
  if outcome == APPLIED then
    set_record(inventory.records, key, available .. ' ' .. change .. ' ' .. request)
  end
  return outcome, available, change
end

-- An item with reservations is not retired. So a lapse never needs a row that the first release cannot read.
local function retire_item(inventory, item)
  local units = hash_row(inventory.stock.items, item)
  if not is_on_sale(units) then
    return units.is_retired and DUPLICATE or UNKNOWN_ITEM
  elseif inventory.more_are_overdue then
    return ASK_AGAIN
  elseif is_below(0, units[RESERVED_UNITS]) then
    return STILL_RESERVED, format_quantity(units[AVAILABLE_UNITS])
  end
  return set_available(inventory, 'retire', '', item, 0)
end

-- In place of what is available, it returns what was counted towards the cap.
local function clear_cap(inventory, buyer, item)
  local purchases = purchases_of(inventory.stock, buyer, item)
  local total = purchases.total
  if not is_below(0, total) then
    return DUPLICATE
  elseif inventory.more_are_overdue then
    return ASK_AGAIN
  end
  purchases.total = 0
  if inventory.journal then
    -- The journal takes the rows that an entry names from those that have been read.
    hash_row(inventory.stock.items, item)
    inventory.add_journal_entry(inventory.journal, 'clear_cap', '', buyer, {item})
  end
  return APPLIED, format_quantity(total)
end
