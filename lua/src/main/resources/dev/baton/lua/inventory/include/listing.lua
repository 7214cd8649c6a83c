-- Pages of an inventory's open orders. Overdue reservations must have lapsed, and been saved.
-- @include include/values
-- @include counter/include/ranks
-- @include inventory/include/orders

-- Returns the open orders with these ids, or only the first of them if they are large, and how many ids it has used.
local function open_orders_of(inventory, ids, most)
  local found, bytes, used = {}, 0, 0
  while used < math.min(#ids, most) and bytes < MOST_REPLY_BYTES do
    used = used + 1
    local order = find_open_order(inventory, ids[used])
    if order then
      found[#found + 1], bytes = order, bytes + #order.buyer + #order.basket
    end
  end
  return found, used
end

-- Returns up to `most` lapsed orders that are not yet forgotten.
local function lapsed_orders(inventory, most)
  local after = '(' .. digits(inventory.now)
  local ids = redis.call('ZRANGEBYSCORE', inventory.lapsed_key, after, '+inf', 'LIMIT', '0', digits(most))
  return (open_orders_of(inventory, ids, most))
end

-- Returns up to `most` reservations behind the one with this time and id, and the time and id from which to go on,
-- which are empty at the end.
local function reservations_behind(inventory, time, id, most)
  local first = rank_behind(inventory.reserved_key, time, id)
  local ids = redis.call('ZRANGE', inventory.reserved_key, digits(first), digits(first + most))
  local found, used = open_orders_of(inventory, ids, most)
  if used == #ids then
    return found, '', ''
  end
  return found, digits(redis.call('ZSCORE', inventory.reserved_key, ids[used]) + 0), ids[used]
end
