-- The same short cut as `free`, for releasing the only lease on a lock that nobody waits for.
-- @include include/envelope
if ARGV[5] == '0' and redis.call('EXISTS', KEYS[2]) == 0 then
  local id = string.match(ARGV[4], '^%S*')
  local stored = redis.call('HMGET', KEYS[1], id, '#')
  local expiry, weight = string.match(stored[1] or '', '^%d+ (%d+) (%d+) ')
  local last, used = string.match(stored[2] or '', '^(%d+) (%d+) ')
  if expiry and weight == used and expiry + 0 > now and last + 0 <= now then
    redis.call('HDEL', KEYS[1], id)
    redis.call('HSET', KEYS[1], '#', last .. ' 0 9007199254740992 0 0 9007199254740992')
    redis.call('PEXPIRE', KEYS[1], '10000')
    redis.call('SET', KEYS[3], 'released', 'PXAT', ARGV[3])
    return {0, now, 1}
  end
end
