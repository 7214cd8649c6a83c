-- Reads stock or orders, after overdue reservations have lapsed.
--
-- KEYS   those of `inventory/include/orders`; for 'order', its own key
-- ARGV   one of these, which gives what stands to its right:
--          'stock', item                      the item, unless it is unknown or retired
--          'items', cursor, count             HSCAN's next cursor, and the items that it found, but for retired ones
--          'order', id                        the order, unless it is unknown
--          'lapsed', most                     lapsed orders
--          'reservations', most, time, id     the next page's time and id, or '' twice; the reservations behind these
--          'lapse'                            nothing
-- Reply  -1 to ask again, or else how many items or orders were found, and then what is given. An item is its name,
--        available, reserved and sold. An order is its id, state, time, buyer, basket, and the basket that is kept of
--        it or ''
-- @include include/envelope
-- @include include/replica
-- @include include/values
-- @include counter/include/pending_hash
-- @include inventory/include/listing
-- @include inventory/include/orders
-- @include inventory/include/quantity
-- @include inventory/include/stock

-- For a read that cannot answer until all overdue reservations have lapsed.
local LAPSED_PER_FULL_READ = 200

local ORDER_KEY = 8

-- The index in the reply of how many were found.
local FOUND = 3

if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local what, argument = ARGV[4], ARGV[5]
local stock = open_stock(KEYS[ITEMS_KEY], KEYS[BUYERS_KEY])
local inventory = load_inventory(KEYS, now, stock, has_open_orders_or_fence(KEYS))
local more_are_overdue =
  tidy_orders(inventory, FORGOTTEN_PER_CALL, what == 'order' and LAPSED_PER_CALL or LAPSED_PER_FULL_READ)

-- One order can be read however many others are overdue.
if more_are_overdue and what ~= 'order' then
  save_inventory(inventory)
  return {OK, now, ASK_AGAIN}
end

local reply = {OK, now, 0}

local function add_item(item, units)
  if is_on_sale(units) then
    reply[FOUND] = reply[FOUND] + 1
    append(reply, item, format_quantity(units[AVAILABLE_UNITS]))
    append(reply, format_quantity(units[RESERVED_UNITS]), format_quantity(units[SOLD_UNITS]))
  end
end

if what == 'stock' then
  add_item(argument, hash_row(stock.items, argument))
  save_inventory(inventory)
  return reply
end

local function add_orders(orders)
  reply[FOUND] = #orders
  for _, order in ipairs(orders) do
    append(reply, order.id, order.state, order.time)
    append(reply, order.buyer, order.basket, order.kept or '')
  end
end

if what == 'order' then
  add_orders({find_order(inventory, argument, KEYS[ORDER_KEY]) or nil})
  save_inventory(inventory)
  return reply
end

-- A listing reads the keys themselves, so the lapses must be in them.
save_inventory(inventory)
if what == 'items' then
  local page = redis.call('HSCAN', KEYS[ITEMS_KEY], argument, 'COUNT', ARGV[6])
  append(reply, page[1])
  for i = 1, #page[2], 2 do
    add_item(page[2][i], parse_units(page[2][i + 1]))
  end
elseif what == 'lapsed' then
  add_orders(lapsed_orders(inventory, argument + 0))
elseif what == 'reservations' then
  local found, last_time, last_id = reservations_behind(inventory, ARGV[6], ARGV[7], argument + 0)
  append(reply, last_time, last_id)
  add_orders(found)
end
return reply
