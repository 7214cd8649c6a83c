-- Where an inventory's orders are, and how reservations lapse.
--
-- An order is *open* while it is reserved, or has lapsed and is not acknowledged. Any call must be able to reach those,
-- so they are in a hash. A sorted set has the reserved ids by when they lapse, and another the lapsed ids by when they
-- are forgotten. Any other order is *closed*, and is a string under a key of its own, which expires.
-- @include include/values
-- @include counter/include/fence
-- @include inventory/include/order_record
-- @include inventory/include/records
-- @include inventory/include/stock
-- @include journal/include/journal

-- The keys that both scripts take first. Once there is a journal, OPEN_KEY holds a fence and the open orders are at
-- FENCED_OPEN_KEY.
local ITEMS_KEY = 1
local BUYERS_KEY = 2
local OPEN_KEY = 3
local RESERVED_KEY = 4
local LAPSED_KEY = 5
local FENCED_OPEN_KEY = 6
local JOURNAL_KEY = 7

-- How many orders any call tidies away, at least.
local FORGOTTEN_PER_CALL = 20
local LAPSED_PER_CALL = 40
-- More than one call can reserve, so that large orders do not pile up either.
local MOST_LAPSED_PARTS = 300

-- The outcome of a call that has reached a bound on its work before it could answer.
local ASK_AGAIN = -1

-- Returns false if no order is open and there is no fence, and so no journal.
local function has_open_orders_or_fence(keys)
  return redis.call('EXISTS', keys[OPEN_KEY], keys[RESERVED_KEY]) > 0
end

-- Finds the open orders and the journal of an inventory that has a fence.
-- @seldom
local function look_behind_fence(inventory, keys)
  inventory.open_key = keys[FENCED_OPEN_KEY]
  inventory.has_open = redis.call('EXISTS', inventory.open_key, inventory.reserved_key) > 0
  inventory.journal = open_journal(keys[JOURNAL_KEY], inventory.stock.items, inventory.now)
  inventory.add_journal_entry, inventory.save_journal = add_entry, save_journal
end

-- Returns the inventory as all functions take it. Nothing is written before `save_inventory` and `save_records`.
--
--   has_open          whether any order was open when the call began
--   stored_open       by id, the text of each open order that has been read ahead, or false
--   changes           both the list of the open ids that have changed, and each one's order
--   no_longer_lapsed  the ids to take off the list of lapsed orders
--   journal           false if there is none. Its functions are fields too, so that they are made only if there is one
local function load_inventory(keys, now, stock, has_open_or_fence)
  local inventory = {
    stock = stock, now = now, journal = false, has_open = has_open_or_fence, open_key = keys[OPEN_KEY],
    reserved_key = keys[RESERVED_KEY], lapsed_key = keys[LAPSED_KEY],
    records = {}, stored_open = {}, changes = {}, no_longer_lapsed = {},
  }
  if has_open_or_fence and is_fenced(inventory.open_key) then
    look_behind_fence(inventory, keys)
  end
  return inventory
end

-- Tells the journal, if there is one, what has just been done to an order. An entry's detail is the buyer, and then
-- `note` if there is one.
local function journal_order(inventory, kind, id, buyer, parts, note)
  if inventory.journal then
    local items = {}
    for i = 1, #parts do
      items[i] = parts[i].item
    end
    inventory.add_journal_entry(inventory.journal, kind, id, note and buyer .. with_length(note) or buyer, items)
  end
end

-- `order` is false for one that is no longer open.
local function set_open_order(inventory, id, order)
  local changes = inventory.changes
  if changes[id] == nil then
    changes[#changes + 1] = id
  end
  changes[id] = order
end

local function remove_lapsed_order(inventory, id)
  set_open_order(inventory, id, false)
  inventory.no_longer_lapsed[#inventory.no_longer_lapsed + 1] = id
end

-- Reads the open orders with these ids in one command, for `find_open_order`.
local function read_open_orders_ahead(inventory, ids)
  local stored = redis.call('HMGET', inventory.open_key, unpack(ids))
  for i = 1, #ids do
    inventory.stored_open[ids[i]] = stored[i]
  end
end

-- @seldom
local function lapse_order(inventory, order, id)
  local parts = parts_of(inventory.stock, order.basket)
  move_units(inventory.stock, parts, RESERVED_UNITS, AVAILABLE_UNITS, order.capped and order.buyer)
  order.state = LAPSED
  set_open_order(inventory, id, order)
  journal_order(inventory, 'lapse', id, order.buyer, parts)
end

-- Returns an open order, or false. A reservation that is overdue lapses first.
local function find_open_order(inventory, id)
  local order = inventory.changes[id]
  if order == nil then
    local stored = inventory.stored_open[id]
    if stored == nil then
      stored = inventory.has_open and redis.call('HGET', inventory.open_key, id)
    end
    order = stored and parse_order(id, stored)
  end
  if order and order.state == RESERVED and order.time <= inventory.now then
    lapse_order(inventory, order, id)
  end
  return order
end

-- Returns an order, or false. `key` is where it is stored once it is closed.
local function find_order(inventory, id, key)
  local order = find_open_order(inventory, id)
  local stored = not order and get_record(inventory.records, key)
  return order or stored and parse_order(id, stored)
end

local function save_open_orders(inventory)
  local changes, closed, stored, reserved, not_reserved, lapsed = inventory.changes, {}, {}, {}, {}, {}
  for _, id in ipairs(changes) do
    local order = changes[id]
    if order and order.state == RESERVED then
      append(reserved, digits(order.time), id)
    else
      not_reserved[#not_reserved + 1] = id
    end
    if order and order.state == LAPSED then
      append(lapsed, digits(order.time + order.retention * 1000), id)
    end
    if order then
      append(stored, id, format_order(order))
    else
      closed[#closed + 1] = id
    end
  end
  -- A read only ends reservations, so it starts with this removal, and may then go on when memory is full.
  if #not_reserved > 0 then
    redis.call('ZREM', inventory.reserved_key, unpack(not_reserved))
  end
  if #inventory.no_longer_lapsed > 0 then
    redis.call('ZREM', inventory.lapsed_key, unpack(inventory.no_longer_lapsed))
  end
  if #closed > 0 then
    redis.call('HDEL', inventory.open_key, unpack(closed))
  end
  if #stored > 0 then
    redis.call('HSET', inventory.open_key, unpack(stored))
  end
  if #reserved > 0 then
    redis.call('ZADD', inventory.reserved_key, unpack(reserved))
  end
  if #lapsed > 0 then
    redis.call('ZADD', inventory.lapsed_key, unpack(lapsed))
  end
end

local function save_inventory(inventory)
  if #inventory.changes > 0 then
    save_open_orders(inventory)
  end
  save_stock(inventory.stock)
  if inventory.journal then
    inventory.save_journal(inventory.journal)
  end
end

-- Forgets up to `most_forgotten` lapsed orders whose retention is over. Then it lets up to `most_lapsed` overdue
-- reservations lapse, or fewer if they are large. Returns whether more are overdue.
local function tidy_orders(inventory, most_forgotten, most_lapsed)
  if not inventory.has_open then
    return false
  end
  local now = digits(inventory.now)
  local forgotten = redis.call('ZRANGEBYSCORE', inventory.lapsed_key, '-inf', now, 'LIMIT', '0', digits(most_forgotten))
  for i = 1, #forgotten do
    remove_lapsed_order(inventory, forgotten[i])
  end
  local overdue =
    redis.call('ZRANGEBYSCORE', inventory.reserved_key, '-inf', now, 'LIMIT', '0', digits(most_lapsed + 1))
  local most_parts = inventory.stock.parts_read + MOST_LAPSED_PARTS
  for i = 1, #overdue do
    if i > most_lapsed or inventory.stock.parts_read >= most_parts then
      return true
    elseif not find_open_order(inventory, overdue[i]) then
      -- The id is listed without its order, so only the listing is left to remove.
      set_open_order(inventory, overdue[i], false)
    end
  end
  return false
end
