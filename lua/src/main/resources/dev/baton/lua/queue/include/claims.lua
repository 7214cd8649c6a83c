-- @include queue/include/keys
-- @include include/fields

-- Returns a message's attempts so far, its latest delivery, and when it was due before that.
local function claim_of(id)
  local attempt, claim, was_due = fields(redis.call('HGET', claims, id) or '0 - 0', '^(%d+) (%S+) (%d+)$')
  return tonumber(attempt), claim, was_due
end
