-- Placing orders, which is what a busy inventory mostly does.
-- @include include/values
-- @include inventory/include/order_record
-- @include inventory/include/orders
-- @include inventory/include/outcomes
-- @include inventory/include/quantity
-- @include inventory/include/records
-- @include inventory/include/stock

-- An order's key is the key of the items, this, and the id.
local ORDER_INFIX = ':order:'

local function id_in_key(inventory, key)
  return string.sub(key, #inventory.stock.items.key + #ORDER_INFIX + 1)
end

-- Looks for earlier orders under the keys from `first` to `last`, and among the open ones.
local function read_orders_ahead(inventory, keys, first, last)
  read_records_ahead(inventory.records, keys, first, last)
  if inventory.has_open then
    local ids = {}
    for i = first, last do
      ids[#ids + 1] = id_in_key(inventory, keys[i])
    end
    read_open_orders_ahead(inventory, ids)
  end
end

-- Returns what all the orders of a batch have in common. `cap` is false if there is none.
local function order_terms(now, cap, retention)
  return {cap = cap, retention = retention, sold_head = format_order_head(SOLD, now, BY_DEDUCTION, cap, retention)}
end

-- Returns why an order cannot be placed, and the item that is the cause, or nothing if it can.
local function reason_to_refuse(inventory, parts, buyer, cap)
  local outcome, item
  for i = 1, #parts do
    local part = parts[i]
    if not is_on_sale(part.units) then
      return UNKNOWN_ITEM, part.item
    elseif not outcome and is_below(part.units[AVAILABLE_UNITS], part.quantity) then
      outcome, item = TOO_FEW, part.item
    elseif not outcome and cap
      and is_below(cap, sum_of(purchases_of(inventory.stock, buyer, part.item).total, part.quantity)) then
      outcome, item = OVER_CAP, part.item
    end
  end
  -- The reservations that have yet to lapse may give back enough.
  return outcome and inventory.more_are_overdue and ASK_AGAIN or outcome, item
end

-- Reserves an order for `term`, or deducts it if there is none. Its key must have been read ahead. Returns the outcome,
-- an earlier order's state, and the item for which it is refused.
local function place_order(inventory, terms, key, buyer, basket, term)
  -- A sale needs its id only for the journal, or to look among open orders.
  local id = (term or inventory.journal or inventory.has_open or inventory.changes[1]) and id_in_key(inventory, key)
  local stored = known_record(inventory.records, key)
  local earlier = id and find_open_order(inventory, id) or stored and parse_order(id, stored)
  if earlier then
    local is_same = earlier.buyer == buyer and earlier.basket == basket
      and earlier.kind == (term and BY_RESERVATION or BY_DEDUCTION)
    return is_same and DUPLICATE or CONFLICT, earlier.state
  end

  local parts, cap = parts_of(inventory.stock, basket), terms.cap
  local outcome, item = reason_to_refuse(inventory, parts, buyer, cap)
  if outcome then
    return outcome, nil, item
  end

  take_units(inventory.stock, parts, term and RESERVED_UNITS or SOLD_UNITS, cap and buyer)
  if term then
    local time = inventory.now + term
    set_open_order(inventory, id, {
      state = RESERVED, time = time, kind = BY_RESERVATION, capped = cap, retention = terms.retention, buyer = buyer,
      basket = basket,
    })
    journal_order(inventory, 'reserve', id, buyer, parts, inventory.journal and digits(time))
  else
    set_record(inventory.records, key, terms.sold_head .. buyer .. basket)
    journal_order(inventory, 'deduct', id, buyer, parts)
  end
  return APPLIED
end
