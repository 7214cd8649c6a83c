-- What can be done to an order that has been placed. Each function returns the outcome, the order's state if there is
-- an order, and the item that is the cause of a refusal if one is.
-- @include include/values
-- @include inventory/include/order_record
-- @include inventory/include/orders
-- @include inventory/include/outcomes
-- @include inventory/include/quantity
-- @include inventory/include/records
-- @include inventory/include/stock

-- Takes an order from one state to another, which closes it, and moves its units if columns are given.
local function close_order(inventory, action, key, id, from_state, to_state, from_units, to_units)
  local order = find_order(inventory, id, key)
  if not order then
    return UNKNOWN_ORDER
  elseif order.state ~= from_state then
    local was_done = order.state == to_state or to_state == SOLD and order.state == REFUNDED
    return was_done and DUPLICATE or CONFLICT, order.state
  end
  local parts = {}
  if from_units then
    parts = parts_of(inventory.stock, order.kept or order.basket)
    move_units(inventory.stock, parts, from_units, to_units, order.capped and order.buyer)
    order.time = inventory.now
  end
  if from_state == LAPSED then
    remove_lapsed_order(inventory, id)
  elseif from_state == RESERVED then
    set_open_order(inventory, id, false)
  end
  order.state, order.kept = to_state, false
  set_record(inventory.records, key, format_order(order))
  journal_order(inventory, action, id, order.buyer, parts)
  return APPLIED, to_state
end

-- Has a reservation last for at least `term` from now.
local function extend_reservation(inventory, key, id, term)
  local order = find_order(inventory, id, key)
  if not order then
    return UNKNOWN_ORDER
  elseif order.state ~= RESERVED then
    return CONFLICT, order.state
  end
  local parts = parts_of(inventory.stock, order.basket)
  if inventory.now + term > order.time then
    order.time = inventory.now + term
    set_open_order(inventory, id, order)
    journal_order(inventory, 'extend', id, order.buyer, parts, digits(order.time))
  end
  return APPLIED, RESERVED
end

-- Returns the basket that is left of `kept` without `returned`, or false and an item of which too much is returned.
local function basket_without(kept, returned)
  local left_by_item = {}
  for _, part in ipairs(kept) do
    left_by_item[part.item] = part.quantity
  end
  for _, part in ipairs(returned) do
    local left = left_by_item[part.item] or 0
    if is_below(left, part.quantity) then
      return false, part.item
    end
    left_by_item[part.item] = difference_of(left, part.quantity)
  end
  local texts = {}
  for _, part in ipairs(kept) do
    local left = left_by_item[part.item]
    if is_below(0, left) then
      append(texts, with_length(part.item), with_length(format_quantity(left)))
    end
  end
  return table.concat(texts)
end

-- Refunds a basket of a sold order. `refund_key` remembers that, as "<length>:<order's id><basket>".
-- @seldom
local function refund_part(inventory, key, id, refund_key, refund_id, basket)
  local order = find_order(inventory, id, key)
  local refund, earlier = with_length(id) .. basket, get_record(inventory.records, refund_key)
  if earlier then
    return earlier == refund and DUPLICATE or CONFLICT, order and order.state
  elseif not order then
    return UNKNOWN_ORDER
  elseif order.state ~= SOLD then
    return CONFLICT, order.state
  end
  local parts = parts_of(inventory.stock, basket)
  local kept, excess_item = basket_without(parts_of(inventory.stock, order.kept or order.basket), parts)
  if not kept then
    return CONFLICT, SOLD, excess_item
  end
  move_units(inventory.stock, parts, SOLD_UNITS, AVAILABLE_UNITS, order.capped and order.buyer)
  order.state, order.kept, order.time = kept == '' and REFUNDED or SOLD, kept ~= '' and kept, inventory.now
  set_record(inventory.records, key, format_order(order))
  set_record(inventory.records, refund_key, refund)
  journal_order(inventory, 'refund', id, order.buyer, parts, refund_id)
  return APPLIED, order.state
end
