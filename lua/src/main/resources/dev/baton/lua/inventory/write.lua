-- Changes stock and orders, once for each entry.
--
-- KEYS   those of `inventory/include/orders`; the version; the entries' keys; the receipt
-- ARGV   how long records are kept, in milliseconds; the cap or 0; what the client has seen of the version; then
--        entries, each with the keys to its right:
--          'deduct', buyer, basket                             the order's
--          'reserve', buyer, basket, term                      the order's
--          'confirm', 'cancel', 'refund' or 'acknowledge', id  the order's
--          'extend', id, term                                  the order's
--          'refund_part', id, the refund's id, basket          the order's, the refund's
--          'adjust' or 'count', id, item, number               the adjustment's
--          'restock' or 'stock', item, quantity
--          'retire', item
--          'clear_cap', buyer, item
-- Reply  the version, as `version/include/batch` says; then for each entry its outcome or -1 to ask again, and:
--          for an order that it has placed   nothing more
--          for any other entry on an order   the order's state or -1, and the item that is the cause of a refusal or ''
--          for the rest                      two quantities, as `inventory/include/stocking` says
-- @include include/envelope
-- @include include/receipt
-- @include include/values
-- @include inventory/include/joint_sale
-- @include inventory/include/order_changes
-- @include inventory/include/order_record
-- @include inventory/include/orders
-- @include inventory/include/outcomes
-- @include inventory/include/placing
-- @include inventory/include/quantity
-- @include inventory/include/records
-- @include inventory/include/stock
-- @include inventory/include/stocking
-- @include version/include/batch
-- @include version/include/record
local NO_STATE = -1

local VERSION_KEY = 8
local FIRST_ENTRY = 7

-- The client cannot know how large a stored order is, so the script bounds its own work. Once it has dealt with so many
-- parts, it changes no more orders.
local MOST_PARTS_TO_CHANGE = 125
-- Nor does it place any after so many. A batch's own baskets have fewer, but an id may be that of a large reservation,
-- which lapses when it is looked up.
local MOST_PARTS_TO_PLACE = 250

local now = server_time()
local early = early_reply(read_receipt(), check_call(now), now)
if early then
  return early
end

local retention, has_cap, seen = ARGV[4], ARGV[5] ~= '0', ARGV[6]
local version = read_version(KEYS[VERSION_KEY], seen)
local reply, may_run = begin_batch(version, seen, now)
if not may_run then
  return reply
end

local stock, has_open_or_fence = open_stock(KEYS[ITEMS_KEY], KEYS[BUYERS_KEY]), has_open_orders_or_fence(KEYS)
local sales = not has_cap and not has_open_or_fence
  and sell_jointly(stock, ARGV, FIRST_ENTRY, KEYS, VERSION_KEY + 1, now, retention)
if sales then
  local header_size = #reply
  for i = 1, #sales do
    reply[header_size + i] = APPLIED
  end
  end_batch(version, reply, true)
  save_records(sales, now, retention)
  save_stock(stock)
  return reply
end

local inventory = load_inventory(KEYS, now, stock, has_open_or_fence)

-- A batch clears away more orders than it can add, so that tidying keeps pace with any traffic.
local order_count = #KEYS - VERSION_KEY - 1
inventory.more_are_overdue = tidy_orders(inventory, FORGOTTEN_PER_CALL + order_count, LAPSED_PER_CALL + order_count)
local parts_before_entries = stock.parts_read
local terms = order_terms(now, has_cap and parse_quantity(ARGV[5]), retention)

-- The indexes of the next entry's first argument and first key.
local at, key_at = FIRST_ENTRY, VERSION_KEY + 1
local has_changed = false

local function save_batch()
  end_batch(version, reply, has_changed)
  save_records(inventory.records, now, retention)
  save_inventory(inventory)
  return reply
end

-- Takes the entries that place orders, up to the first that does not.
local function place_orders()
  local args, keys = ARGV, KEYS
  local after, last_key = at, key_at - 1
  while args[after] == 'deduct' or args[after] == 'reserve' do
    after, last_key = after + (args[after] == 'deduct' and 3 or 4), last_key + 1
  end
  if last_key >= key_at then
    read_orders_ahead(inventory, keys, key_at, last_key)
  end
  for i = key_at, last_key do
    local term = args[at] == 'reserve' and args[at + 3]
    local outcome, state, item = ASK_AGAIN, nil, nil
    if stock.parts_read - parts_before_entries < MOST_PARTS_TO_PLACE then
      outcome, state, item = place_order(inventory, terms, keys[i], args[at + 1], args[at + 2], term)
    end
    if outcome == APPLIED then
      reply[#reply + 1], has_changed = APPLIED, true
    else
      append(reply, outcome, state or NO_STATE, item or '')
    end
    at = at + (term and 4 or 3)
  end
  key_at = last_key + 1
end

-- A batch that only places orders ends here, before the functions for other entries are made.
place_orders()
if not ARGV[at] then
  return save_batch()
end

local function next_argument()
  at = at + 1
  return ARGV[at - 1]
end

local function next_key()
  key_at = key_at + 1
  return KEYS[key_at - 1]
end

local function change_order(action)
  local key, id = next_key(), next_argument()
  local term = action == 'extend' and next_argument()
  local refund_key, refund_id, basket
  if action == 'refund_part' then
    refund_key, refund_id, basket = next_key(), next_argument(), next_argument()
  end

  if stock.parts_read - parts_before_entries > MOST_PARTS_TO_CHANGE then
    return ASK_AGAIN
  elseif action == 'confirm' then
    return close_order(inventory, action, key, id, RESERVED, SOLD, RESERVED_UNITS, SOLD_UNITS)
  elseif action == 'cancel' then
    return close_order(inventory, action, key, id, RESERVED, CANCELLED, RESERVED_UNITS, AVAILABLE_UNITS)
  elseif action == 'refund' then
    return close_order(inventory, action, key, id, SOLD, REFUNDED, SOLD_UNITS, AVAILABLE_UNITS)
  elseif action == 'acknowledge' then
    return close_order(inventory, action, key, id, LAPSED, ACKNOWLEDGED)
  elseif action == 'extend' then
    return extend_reservation(inventory, key, id, term)
  elseif action == 'refund_part' then
    return refund_part(inventory, key, id, refund_key, refund_id, basket)
  end
  error('Unknown action: ' .. action)
end

-- Returns nothing for an action on an order.
local function change_item(action)
  if action == 'restock' or action == 'stock' then
    return add_stock(inventory, next_argument(), next_argument(), action == 'stock')
  elseif action == 'adjust' or action == 'count' then
    return correct_stock(inventory, action, next_key(), next_argument(), next_argument(), next_argument())
  elseif action == 'retire' then
    return retire_item(inventory, next_argument())
  elseif action == 'clear_cap' then
    return clear_cap(inventory, next_argument(), next_argument())
  end
end

while ARGV[at] do
  local action = next_argument()
  local outcome, available, change = change_item(action)
  if outcome then
    append(reply, outcome, available or '0', change or '0')
  else
    local state, item
    outcome, state, item = change_order(action)
    append(reply, outcome, state or NO_STATE, item or '')
  end
  has_changed = has_changed or outcome == APPLIED
  place_orders()
end
return save_batch()
