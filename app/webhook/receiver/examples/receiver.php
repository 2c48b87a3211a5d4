<?php
// DMS_GEHEIMNIS=whsec_… php -S 0.0.0.0:8099 receiver.php
declare(strict_types=1);

function verify(string $secret, string $body, string $time, string $signature): bool
{
    return $secret !== ''
        && hash_equals('v1=' . hash_hmac('sha256', "$time.$body", $secret), $signature)
        && abs(time() - (int) $time) <= 300;
}

$body = (string) file_get_contents('php://input', length: 4096);
$time = $_SERVER['HTTP_X_DMS_ZEIT'] ?? '';
$signature = $_SERVER['HTTP_X_DMS_SIGNATUR'] ?? '';
if (!verify((string) getenv('DMS_GEHEIMNIS'), $body, $time, $signature)) {
    http_response_code(401);
    exit;
}

// If acting twice would do harm, store $message['id'] and skip a repeat.
$message = json_decode($body, true);
error_log("neuePost {$message['daten']['neuePost']}");
http_response_code(204);
