-- An order is stored as "state time kind capped retention <buyer><basket>".
--
-- While a part of it is refunded, "kept <length>:<basket>" comes first, with what the buyer still has. The first
-- release cannot read that, so it fails on such an order and cannot refund the same units again.
-- @include include/values
-- @include inventory/include/stock

-- States.
local RESERVED = 0
local SOLD = 1
local CANCELLED = 2
local LAPSED = 3
local REFUNDED = 4
local ACKNOWLEDGED = 5

-- Kinds: how the order was placed.
local BY_DEDUCTION = 'd'
local BY_RESERVATION = 'r'

local KEPT_MARK = 'kept '

local function parse_order(id, stored)
  local kept, start = false, 1
  if string.sub(stored, 1, #KEPT_MARK) == KEPT_MARK then
    kept, start = text_at(stored, #KEPT_MARK + 1)
  end
  local state, time, kind, capped, retention, buyer_start =
    string.match(stored, '^(%d) (%d+) ([dr]) ([01]) (%d+) ()', start)
  if not state then
    error(FOREIGN_VALUE, 0)
  end
  local _, basket_start = text_at(stored, buyer_start)
  return {
    id = id, state = state + 0, time = time + 0, kind = kind, capped = capped == '1', retention = retention,
    buyer = string.sub(stored, buyer_start, basket_start - 1), basket = string.sub(stored, basket_start), kept = kept,
  }
end

-- Returns all that comes before the buyer.
local function format_order_head(state, time, kind, capped, retention)
  return string.format('%d %d %s %d %s ', state, time, kind, capped and 1 or 0, retention)
end

local function format_order(order)
  return (order.kept and KEPT_MARK .. with_length(order.kept) or '')
    .. format_order_head(order.state, order.time, order.kind, order.capped, order.retention)
    .. order.buyer .. order.basket
end
