-- An inventory's quantities, in two hashes:
--
--   items   "available reserved sold" by item, and then " 1" if it is retired. The row of an unknown item is empty
--   buyers  what a buyer has of an item under a cap, by "<length of buyer>:<buyer><item>"
--
-- The first release cannot read the row of a retired item, so it fails there and cannot put that item on sale again.
--
-- A *basket* is items and their quantities, in turn, each as "<length>:<text>". A *buyer* has that form too.
-- @include include/values
-- @include counter/include/pending_hash
-- @include inventory/include/quantity

-- The columns of an item's row.
local AVAILABLE_UNITS = 1
local RESERVED_UNITS = 2
local SOLD_UNITS = 3

local RETIRED_MARK = ' 1'

local function parse_units(stored)
  if not stored then
    return {}
  end
  local available, reserved, sold, mark = string.match(stored, '^(%d+) (%d+) (%d+)(.*)$')
  if mark ~= '' and mark ~= RETIRED_MARK then
    error(FOREIGN_VALUE, 0)
  end
  return {parse_quantity(available), parse_quantity(reserved), parse_quantity(sold), is_retired = mark ~= ''}
end

local function format_units(units)
  return units[AVAILABLE_UNITS] and format_quantity(units[AVAILABLE_UNITS]) .. ' '
    .. format_quantity(units[RESERVED_UNITS]) .. ' ' .. format_quantity(units[SOLD_UNITS])
    .. (units.is_retired and RETIRED_MARK or '')
end

-- Whether the item was stocked, and is not retired.
local function is_on_sale(units)
  return units[AVAILABLE_UNITS] and not units.is_retired
end

local function parse_purchases(stored)
  if stored and not string.find(stored, '^%d+$') then
    error(FOREIGN_VALUE, 0)
  end
  return {total = stored and parse_quantity(stored) or 0}
end

local function format_purchases(purchases)
  return is_below(0, purchases.total) and format_quantity(purchases.total)
end

-- `parts_read` counts the parts of orders that this call has dealt with, which measures its work.
local function open_stock(items_key, buyers_key)
  return {
    items = pending_hash(items_key, parse_units, format_units),
    buyers = pending_hash(buyers_key, parse_purchases, format_purchases),
    parts_by_basket = {}, parts_read = 0,
  }
end

local function save_stock(stock)
  save_hash(stock.items)
  save_hash(stock.buyers)
end

-- Returns a row whose `total` is what the buyer has of the item.
local function purchases_of(stock, buyer, item)
  return hash_row(stock.buyers, buyer .. item)
end

-- Returns a text as "<length>:<text>".
local function with_length(text)
  return #text .. ':' .. text
end

-- Returns the text of the "<length>:<text>" at `start`, and where the next one starts.
local function text_at(texts, start)
  local length, first = string.match(texts, '^(%d+):()', start)
  if not length then
    error(FOREIGN_VALUE, 0)
  end
  local after = first + length
  return string.sub(texts, first, after - 1), after
end

-- Returns a basket's *parts*, one for each item: its name, its row of units and the quantity. Orders that come together
-- are often for the same things, and then share their parts.
local function parts_of(stock, basket)
  local parts = stock.parts_by_basket[basket]
  if not parts then
    parts = {}
    local at = 1
    while at <= #basket do
      local item, quantity
      item, at = text_at(basket, at)
      quantity, at = text_at(basket, at)
      parts[#parts + 1] = {item = item, units = hash_row(stock.items, item), quantity = parse_quantity(quantity)}
    end
    stock.parts_by_basket[basket] = parts
  end
  stock.parts_read = stock.parts_read + #parts
  return parts
end

-- Moves available units to another column. `capped_buyer` is false for an order that counts towards no cap.
local function take_units(stock, parts, to, capped_buyer)
  for i = 1, #parts do
    local units, quantity = parts[i].units, parts[i].quantity
    units[AVAILABLE_UNITS], units[to] = difference_of(units[AVAILABLE_UNITS], quantity), sum_of(units[to], quantity)
    if capped_buyer then
      local purchases = purchases_of(stock, capped_buyer, parts[i].item)
      purchases.total = sum_of(purchases.total, quantity)
    end
  end
end

-- Moves units that an order has taken to another column. Those of a retired item are written off instead.
local function move_units(stock, parts, from, to, capped_buyer)
  for i = 1, #parts do
    local units, quantity = parts[i].units, parts[i].quantity
    -- An item that someone has deleted is passed over. An error would block its orders, and so the whole inventory.
    if units[from] and not is_below(units[from], quantity) then
      units[from] = difference_of(units[from], quantity)
      units[to] = units.is_retired and 0 or sum_of(units[to], quantity)
    end
    if capped_buyer and to == AVAILABLE_UNITS then
      -- The total is less than the quantity if it has been cleared since.
      local purchases = purchases_of(stock, capped_buyer, parts[i].item)
      purchases.total = is_below(quantity, purchases.total) and difference_of(purchases.total, quantity) or 0
    end
  end
end
