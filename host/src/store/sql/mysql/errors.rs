//! Sorting a server's errors by whether waiting can cure them.

use rustls::{AlertDescription, CertificateError};
use sqlx::mysql::MySqlDatabaseError;

use crate::store::sql::connection::DatabaseFailure;

/// Limits that others' use has filled for now. Their SQLSTATE is that of a forbidden statement.
const TEMPORARY_ERRORS: &[u16] = &[
    1203, // the server's max_user_connections
    1226, // an account's limit of connections, or of use in an hour
    1461, // max_prepared_stmt_count
];

/// Refusals whose SQLSTATE says nothing, or that come before the handshake and have none.
const PERMANENT_ERRORS: &[u16] = &[
    1129, // this machine is blocked
    1130, // no account may connect from this machine
    1153, // max_allowed_packet is too small
    1184, // init_connect failed
    1193, // the server lacks a session variable
    1251, // the account's way of logging in isn't supported
    1298, // unknown time zone
    1524, // the account's plugin isn't loaded
    1820, // expired password, after logging in
    1862, // expired password
    3118, // locked account, in MySQL
    3159, // require_secure_transport
    3955, // too many wrong passwords, in MySQL
    4150, // too many wrong passwords, in MariaDB
    4151, // locked account, in MariaDB
];

/// The SQLSTATE classes of a refused login, and of a database or table that is missing or forbidden.
const PERMANENT_CLASSES: &[&str] = &["28", "42"];

/// Gives nothing for an error that is neither the server's nor from TLS.
pub(in crate::store::sql) fn classify(error: &sqlx::Error) -> Option<DatabaseFailure> {
    match error {
        sqlx::Error::Database(refusal) => refusal.try_downcast_ref().map(classify_refusal),
        sqlx::Error::Io(cause) => cause.get_ref()?.downcast_ref().map(classify_tls),
        _ => None,
    }
}

fn classify_refusal(refusal: &MySqlDatabaseError) -> DatabaseFailure {
    let state = refusal.code().unwrap_or_default();
    let has_permanent_class = PERMANENT_CLASSES.iter().any(|class| state.starts_with(class));
    let number = refusal.number();
    if PERMANENT_ERRORS.contains(&number) || (has_permanent_class && !TEMPORARY_ERRORS.contains(&number)) {
        DatabaseFailure::Permanent(refusal.message().into())
    } else {
        DatabaseFailure::Temporary(refusal.message().into())
    }
}

fn classify_tls(error: &rustls::Error) -> DatabaseFailure {
    let cause = format!("TLS failed: {error}");
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => DatabaseFailure::Permanent(format!(
            "{cause}; `ssl-ca` must name the authority that signed the server's certificate"
        )),
        rustls::Error::InvalidCertificate(
            CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. },
        ) => DatabaseFailure::Temporary(cause),
        // The server is in trouble or going down, or bytes were damaged on the way.
        rustls::Error::AlertReceived(
            AlertDescription::InternalError
            | AlertDescription::CloseNotify
            | AlertDescription::UserCanceled
            | AlertDescription::BadRecordMac
            | AlertDescription::DecodeError,
        ) => DatabaseFailure::Temporary(cause),
        rustls::Error::InvalidCertificate(_)
        | rustls::Error::NoCertificatesPresented
        | rustls::Error::PeerIncompatible(_)
        | rustls::Error::AlertReceived(_) => DatabaseFailure::Permanent(cause),
        _ => DatabaseFailure::Temporary(cause),
    }
}
