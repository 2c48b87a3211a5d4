<?php
// WEBHOOK_SECRET=whsec_… php -S 127.0.0.1:8080 receiver.php
// On a real web server, keep the folder inbox outside the document root.
declare(strict_types=1);

function verified(string $header, string $body, string $secret): bool
{
    $parts = explode(',', $header);
    $time = substr($parts[0], strlen('t='));
    if ($secret === '' || abs(time() - (int) $time) > 300) {
        return false;
    }
    $expected = 'v1=' . hash_hmac('sha256', "$time.$body", $secret);
    foreach ($parts as $part) {
        if (hash_equals($expected, $part)) {
            return true;
        }
    }
    return false;
}

$body = file_get_contents('php://input');
if (!verified($_SERVER['HTTP_POLLYOU_SIGNATURE'] ?? '', $body, (string) getenv('WEBHOOK_SECRET'))) {
    http_response_code(401);
    exit('bad signature');
}

$event = json_decode($body, true, flags: JSON_THROW_ON_ERROR);
$file = "inbox/{$event['id']}.json";
is_dir('inbox') || mkdir('inbox');
http_response_code(file_exists($file) || file_put_contents($file, $body) ? 204 : 500);
