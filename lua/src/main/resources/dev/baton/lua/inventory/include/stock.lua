-- KEYS[1] is a hash of "available reserved sold" by item. KEYS[2] is a hash of what buyers have under a cap, by
-- "<length>:<buyer><item>". An order's body is its buyer, and each item and its quantity, all as "<length>:<text>".
-- @include counter/include/long
-- @include counter/include/table
local AVAILABLE, HELD, GONE = 1, 2, 3
local work = 0

local stock, save_stock = table_of(KEYS[1], function(stored)
  if not stored then
    return {}
  end
  local available, reserved, sold = fields(stored, '^(%d+) (%d+) (%d+)$')
  return {long(available), long(reserved), long(sold)}
end, function(row)
  return row[AVAILABLE] and decimal(row[AVAILABLE]) .. ' ' .. decimal(row[HELD]) .. ' ' .. decimal(row[GONE])
end)

local allowance, save_allowances = table_of(KEYS[2], function(stored)
  return {used = long(stored or '0')}
end, function(row)
  return less(ZERO, row.used) and decimal(row.used)
end)

-- Returns an order's lines, each with its item, that item's stock, its quantity and, under a cap, the buyer's row.
local function lines_of(body, capped)
  local function text_at(start)
    local length, first = fields(string.sub(body, start, start + 5), '^(%d+):()')
    local after = start + first - 1 + length
    return string.sub(body, start + first - 1, after - 1), after
  end
  local lines, _, at = {}, text_at(1)
  local buyer = capped and string.sub(body, 1, at - 1)
  while at <= #body do
    local item, quantity
    item, at = text_at(at)
    quantity, at = text_at(at)
    lines[#lines + 1] =
      {item = item, stock = stock(item), quantity = long(quantity), buyer = buyer and allowance(buyer .. item)}
  end
  work = work + #lines
  return lines
end

-- Moves the lines' quantities between two of AVAILABLE, HELD and GONE.
local function shift(lines, from, to)
  for _, line in ipairs(lines) do
    local row, quantity, buyer = line.stock, line.quantity, line.buyer
    -- An item that someone has deleted must not keep its orders, and so the whole inventory, from moving on.
    if row[from] and not less(row[from], quantity) then
      row[from], row[to] = minus(row[from], quantity), plus(row[to], quantity)
    end
    if buyer and from == AVAILABLE then
      buyer.used = plus(buyer.used, quantity)
    elseif buyer and to == AVAILABLE then
      buyer.used = minus(buyer.used, quantity)
    end
  end
end
