/** What a style element must carry to pass the content security policy. */
export const styleNonce: string = document.getElementById("csp-nonce")?.nonce ?? "";
