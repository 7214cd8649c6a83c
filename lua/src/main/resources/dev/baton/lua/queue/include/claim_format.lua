-- The arguments, the reply and the receipt of queue/claim, and the move that ends it.

-- Indexes in ARGV.
local POLLING_CLIENT = 4
local VISIBILITY_TIMEOUT = 5
local DECLARED_LIMITS = 6
local OWN_ATTEMPTS = 7
local LEAST_LOOKED_AT = 8
local FIRST_POLL = 9

local POLL_ARGUMENTS = 4

-- In place of a count of deliveries.
local NOTHING_DUE = 0
local ASK_AGAIN = -1

-- In the receipt, ahead of the numbers of a poll that has acknowledged a delivery.
local ACKNOWLEDGED = '+'

-- The poll has got claimed[first] to claimed[last].
local function format_poll_in_receipt(has_acknowledged, claimed, first, last)
  local numbers = first == last and claimed[first] or table.concat(claimed, ' ', first, last)
  return has_acknowledged and ACKNOWLEDGED .. numbers or numbers
end

-- Puts due messages in flight. `new_records` and `new_taken` are as HSET and ZADD take them.
local function take_claimed(queue, claimed, new_records, new_taken)
  redis.call('ZREM', queue.due, unpack(claimed))
  redis.call('HSET', queue.records, unpack(new_records))
  redis.call('ZADD', queue.taken, unpack(new_taken))
end
