-- A shortcut for the batch that a hot item mostly gets: new sales under no cap, with enough in stock for them all. It
-- takes their units as if they were one order. What it declines, it leaves for `inventory/include/placing`.
-- @include inventory/include/order_record
-- @include inventory/include/quantity
-- @include inventory/include/records
-- @include inventory/include/stock

-- 'deduct', the buyer and the basket.
local ARGUMENTS_OF_A_SALE = 3

-- Returns the baskets of the entries from `at` on, as a list and with how often each is ordered. Returns false if an
-- entry is not a sale.
local function count_baskets(args, at)
  local baskets = {}
  for i = at, #args, ARGUMENTS_OF_A_SALE do
    if args[i] ~= 'deduct' then
      return false
    end
    local basket = args[i + 2]
    local count = baskets[basket]
    if not count then
      baskets[#baskets + 1] = basket
    end
    baskets[basket] = (count or 0) + 1
  end
  return baskets
end

-- Returns the parts of one order for all that the baskets hold, or false unless that is available and in plain numbers.
local function joint_parts(stock, baskets)
  local joint = {}
  for _, basket in ipairs(baskets) do
    for _, part in ipairs(parts_of(stock, basket)) do
      local units, available = part.units, part.units[AVAILABLE_UNITS]
      if not is_on_sale(units) or not are_plain(available, part.quantity) then
        return false
      elseif not joint[units] then
        joint[units] = {units = units, quantity = 0}
        joint[#joint + 1] = joint[units]
      end
      joint[units].quantity = joint[units].quantity + part.quantity * baskets[basket]
      if joint[units].quantity > available then
        return false
      end
    end
  end
  return joint
end

-- Sells the orders in the entries from `at` on, whose keys start at `first_key`, and returns their records. Or it
-- returns false. No order of the inventory may be open, and it may have no journal.
local function sell_jointly(stock, args, at, keys, first_key, now, retention)
  local baskets = count_baskets(args, at)
  local parts = baskets and joint_parts(stock, baskets)
  local last_key = first_key + (#args - at + 1) / ARGUMENTS_OF_A_SALE - 1
  if not parts or any_record_exists(keys, first_key, last_key) then
    return false
  end
  local records, head = {}, format_order_head(SOLD, now, BY_DEDUCTION, false, retention)
  for i = first_key, last_key do
    local key = keys[i]
    if known_record(records, key) then
      return false
    end
    set_record(records, key, head .. args[at + 1] .. args[at + 2])
    at = at + ARGUMENTS_OF_A_SALE
  end
  take_units(stock, parts, SOLD_UNITS, false)
  return records
end
